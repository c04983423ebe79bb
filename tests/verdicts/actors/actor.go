// Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"
)

type node struct {
	next *node
	load [12]int
}

var input = bufio.NewReader(os.Stdin)
var table [400 << 20]byte
var kept [20000][]byte
var list *node

func sum(input *bufio.Reader) int {
	var a, b int
	line, _ := input.ReadString('\n')
	fmt.Sscan(line, &a, &b)
	return a + b
}

func depth(left int) int {
	if left == 0 {
		return 0
	}
	return depth(left-1) + 1
}

func touch(bytes []byte) []byte {
	for i := 0; i < len(bytes); i += 4096 {
		bytes[i] = 1
	}
	return bytes
}

func main() {
	mode := append(os.Args, "count")[1]
	if len(os.Args) == 4 {
		fmt.Println("3 4")
		if sum(input) == 7 {
			os.Exit(42)
		}
		os.Exit(43)
	}
	results := make(chan int, 4)
	switch mode {
	case "count":
		lines := 0
		for scanner := bufio.NewScanner(input); scanner.Scan(); {
			lines++
		}
		fmt.Println(lines)
		return
	case "greet":
		fmt.Print("Name: ")
		name, _ := input.ReadString('\n')
		fmt.Printf("Hello\n%d letters\nBye\n", len(name)-1)
		return
	case "beside":
		go func() { results <- sum(input) }()
		time.Sleep(50 * time.Millisecond)
		fmt.Println("Numbers?")
		for len(results) == 0 {
			time.Sleep(5 * time.Millisecond)
		}
		fmt.Println(<-results)
		return
	case "devices":
		source, _ := os.Open("/dev/stdin")
		target, _ := os.Create("/dev/stdout")
		fmt.Fprintln(target, sum(bufio.NewReader(source)))
		return
	}
	answer := sum(input)
	output := bufio.NewWriter(os.Stdout)
	defer output.Flush()
	switch mode {
	case "wrong":
		answer++
	case "spin":
		for {
		}
	case "sleep":
		time.Sleep(600 * time.Second)
	case "flood":
		for {
			fmt.Fprintln(output, strings.Repeat("7", 500))
		}
	case "small":
		for i := 0; i < 4000000; i++ {
			list = &node{next: list}
		}
	case "huge":
		kept[0] = touch(make([]byte, 400<<20))
	case "vast":
		kept[0] = touch(make([]byte, 1<<45))
	case "fits":
		kept[0] = touch(make([]byte, 100<<20))
	case "static":
		touch(table[:])
	case "garbage":
		for i := 0; i < 500000; i++ {
			kept[i%len(kept)] = make([]byte, 1000)
		}
	case "deep":
		answer += depth(200000) - 200000
	case "threads":
		for i := 0; i < 4; i++ {
			go func() { results <- depth(1) }()
		}
		answer += <-results + <-results + <-results + <-results - 4
	case "crash":
		panic("last words")
	case "exit":
		os.Exit(3)
	case "noisy":
		os.Stderr.WriteString(strings.Repeat(strings.Repeat("x", 1023)+"\n", 4096))
	case "fork":
		if _, refused := os.StartProcess(os.Args[0], nil, &os.ProcAttr{}); refused == nil {
			answer++
		}
	}
	fmt.Fprintln(output, answer)
	if mode == "mute" {
		sum(input)
	}
}
