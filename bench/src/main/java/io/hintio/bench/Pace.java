package io.hintio.bench;

/**
 * How long a JMH trial warms up, and how many stretches of what length it then measures. The trial reports the median
 * of the stretches. Each stretch has at least one operation.
 */
enum Pace {
    /** For work that is mostly Java code. On two cores, the JIT compiler needs this long a warm-up. */
    COMPILING(8000, 3, 1000),
    /** For work that is mostly copying or waiting. */
    COPYING(2000, 3, 500),
    /** For writing large files, where one in a few takes several times as long as the rest. */
    ONE_BY_ONE(3000, 9, 1);

    final int warmUpMillis;
    final int stretches;
    final int stretchMillis;

    Pace(int warmUpMillis, int stretches, int stretchMillis) {
        this.warmUpMillis = warmUpMillis;
        this.stretches = stretches;
        this.stretchMillis = stretchMillis;
    }
}
