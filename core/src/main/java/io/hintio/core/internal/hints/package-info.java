/** The table of hints, their sources, and the merge. */
@NullMarked
package io.hintio.core.internal.hints;

import org.jspecify.annotations.NullMarked;
