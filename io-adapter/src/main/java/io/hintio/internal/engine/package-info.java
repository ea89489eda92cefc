/** One rank's open file: ordering, locks, and the calls to its driver. Runs on the file's loop. */
@NullMarked
package io.hintio.internal.engine;

import org.jspecify.annotations.NullMarked;
