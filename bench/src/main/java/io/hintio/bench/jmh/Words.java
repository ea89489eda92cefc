package io.hintio.bench.jmh;

import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Made-up text in which, as in a real language, a few words are common and most are rare. */
final class Words {
    private static final int VOCABULARY = 50_000;

    private Words() {}

    static String word(SplittableRandom random) {
        return "w" + (int) Math.pow(VOCABULARY, random.nextDouble());
    }

    static String text(SplittableRandom random, int words) {
        return Stream.generate(() -> word(random)).limit(words).collect(Collectors.joining(" "));
    }
}
