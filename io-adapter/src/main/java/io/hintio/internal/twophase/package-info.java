/** Collective reads and writes: ranks exchange their pieces so that a few of them make large calls. */
@NullMarked
package io.hintio.internal.twophase;

import org.jspecify.annotations.NullMarked;
