/** The summary that {@code HINTIO_STATS} prints. */
@NullMarked
package io.hintio.internal.report;

import org.jspecify.annotations.NullMarked;
