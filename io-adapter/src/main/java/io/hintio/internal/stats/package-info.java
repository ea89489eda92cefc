/** The summary that {@code HINTIO_STATS} asks for. */
@NullMarked
package io.hintio.internal.stats;

import org.jspecify.annotations.NullMarked;
