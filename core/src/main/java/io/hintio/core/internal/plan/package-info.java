/** Pure planners: which calls to make and which rank makes them. Nothing here does I/O. */
@NullMarked
package io.hintio.core.internal.plan;

import org.jspecify.annotations.NullMarked;
