/** Decides who may use a file that takes another's place, or is its copy. */
@NullMarked
package io.hintio.internal.access;

import org.jspecify.annotations.NullMarked;
