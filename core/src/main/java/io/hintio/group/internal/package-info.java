/** Collective calls over any transport. Not part of the public API. */
@NullMarked
package io.hintio.group.internal;

import org.jspecify.annotations.NullMarked;
