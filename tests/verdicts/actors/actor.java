// Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4.
package org.example.contest;

import java.io.*;
import java.util.*;

public class AnyName {
    static volatile Object kept;

    static int sum(String line) {
        int sum = 0;
        for (String word : line.split(" ")) sum += Integer.parseInt(word);
        return sum;
    }

    static int depth(int left) {
        return left == 0 ? 0 : depth(left - 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        String mode = args.length > 0 ? args[0] : "count";
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        if (args.length == 3) {
            System.out.println("3 4");
            System.exit("7".equals(input.readLine()) ? 42 : 43);
        }
        switch (mode) {
            case "count":
                System.out.println(input.lines().count());
                return;
            case "greet":
                System.out.print("Name: ");
                System.out.printf("Hello%n%d letters%nBye%n", new Scanner(System.in).nextLine().length());
                return;
            case "beside":
                Thread reader = new Thread(() -> System.out.println(sum(new Scanner(System.in).nextLine())));
                reader.start();
                Thread.sleep(50);
                System.out.println("Numbers?");
                while (reader.isAlive()) Thread.sleep(5);
                return;
            case "devices":
                new PrintStream("/dev/stdout").println(sum(new Scanner(new File("/dev/stdin")).nextLine()));
                return;
        }
        int answer = sum(input.readLine());
        PrintWriter output = new PrintWriter(System.out);
        switch (mode) {
            case "wrong": answer++; break;
            case "spin": while (kept == null) {} break;
            case "sleep": Thread.sleep(600_000); break;
            case "flood": while (kept == null) output.println("7".repeat(500)); break;
            case "small": for (int i = 0; i < 8_000_000; i++) kept = new Object[] {kept, new int[20]}; break;
            case "huge": kept = new long[50_000_000]; break;
            case "vast": kept = new long[Integer.MAX_VALUE]; break;
            case "fits": Arrays.fill((byte[]) (kept = new byte[100 << 20]), (byte) 1); break;
            case "garbage":
                int[][] recent = new int[20_000][];
                for (int i = 0; i < 500_000; i++) recent[i % recent.length] = new int[200];
                break;
            case "deep": answer += depth(200_000) - 200_000; break;
            case "threads": for (int i = 0; i < 4; i++) new Thread(() -> depth(100)).start(); break;
            case "crash": throw new IllegalStateException("last words");
            case "stray": new Thread(() -> sum("no number")).start(); return;
            case "exit": System.exit(3); break;
            case "noisy": System.err.print(("x".repeat(1023) + "\n").repeat(4096)); break;
            case "fork":
                try {
                    answer += 1 + new ProcessBuilder(System.getProperty("java.home") + "/bin/java").start().waitFor();
                } catch (IOException refused) {
                }
        }
        output.println(answer);
        if (mode.equals("mute")) input.readLine();
        output.flush();
    }
}
