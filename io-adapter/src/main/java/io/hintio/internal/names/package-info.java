/** Calls about names: attributes, listings, renames, links, deletes and whole trees. */
@NullMarked
package io.hintio.internal.names;

import org.jspecify.annotations.NullMarked;
