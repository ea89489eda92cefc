/** The form in which views travel between ranks. */
@NullMarked
package io.hintio.core.internal.wire;

import org.jspecify.annotations.NullMarked;
