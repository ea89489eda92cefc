/** Finds the storage under a name, and decides when each call to that storage may be made. */
@NullMarked
package io.hintio.internal.mount;

import org.jspecify.annotations.NullMarked;
