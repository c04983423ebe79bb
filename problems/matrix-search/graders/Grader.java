/** Plays each game. Resolver is loaded only after Procura has taken the pipes. */
public final class Grader {
    public static void main(String[] arguments) throws Throwable {
        for (int[] game = Procura.nextGame(); game[0] != 0; game = Procura.nextGame()) {
            Resolver.resolver(game[0], game[1], game[2]);
        }
    }
}
