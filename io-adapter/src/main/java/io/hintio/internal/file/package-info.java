/** One rank's open file: the order of its operations, transfers, locks, sieving and streams. */
@NullMarked
package io.hintio.internal.file;

import org.jspecify.annotations.NullMarked;
