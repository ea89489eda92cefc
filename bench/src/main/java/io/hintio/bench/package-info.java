/** Runs hintio and its peers in turns, and reports the ratios. */
@NullMarked
package io.hintio.bench;

import org.jspecify.annotations.NullMarked;
