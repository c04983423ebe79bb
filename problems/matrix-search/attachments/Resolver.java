public class Resolver {
    public static void resolver(int L, int C, int N) {
        // Ask with Procura.pergunta(y, x), then call Procura.resposta(y, x) once.
    }
}
