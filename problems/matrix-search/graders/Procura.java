/** Forwards each call to the interactor. Names are written in full, to miss a contestant's own. */
public final class Procura {
    private static final java.io.OutputStream CALLS =
            new java.io.FileOutputStream(java.io.FileDescriptor.out);
    private static final java.io.InputStream REPLIES = System.in;

    static {
        // What the submission prints goes to standard error, and its standard input is empty.
        System.setOut(System.err);
        System.setIn(new java.io.ByteArrayInputStream(new byte[0]));
    }

    private Procura() {}

    /** The number at row y, column x. Both count from 0 at the top left. */
    public static synchronized int pergunta(int y, int x) {
        send("? ", y, x);
        return receive();
    }

    /** Says where N is. Call it exactly once a game, and make no call after it. */
    public static synchronized void resposta(int y, int x) {
        send("! ", y, x);
    }

    static synchronized int[] nextGame() {
        send("next\n");
        return new int[] {receive(), receive(), receive()};
    }

    // Joining strings with + would add tens of milliseconds to the start of every run.
    private static void send(String kind, int y, int x) {
        send(new StringBuilder(kind).append(y).append(' ').append(x).append('\n').toString());
    }

    private static void send(String line) {
        try {
            CALLS.write(line.getBytes(java.nio.charset.StandardCharsets.US_ASCII));
        } catch (java.io.IOException closed) {
            stop();
        }
    }

    private static int receive() {
        StringBuilder word = new StringBuilder();
        try {
            for (int next = REPLIES.read(); next > ' '; next = REPLIES.read()) {
                word.append((char) next);
            }
        } catch (java.io.IOException closed) {
            stop();
        }
        if (word.length() == 0) {
            stop();
        }
        return Integer.parseInt(word.toString());
    }

    /** The interactor has given its verdict and gone. */
    private static void stop() {
        Runtime.getRuntime().halt(0);
    }
}
