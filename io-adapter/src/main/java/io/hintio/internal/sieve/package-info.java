/** One rank's reads and writes of many pieces: sieved where that pays and is safe, else piece by piece. */
@NullMarked
package io.hintio.internal.sieve;

import org.jspecify.annotations.NullMarked;
