/** The JMH benchmarks. They use only the public API. */
@NullMarked
package io.hintio.bench.jmh;

import org.jspecify.annotations.NullMarked;
