/** Checks a site's hint file against both hintio and ROMIO. */
@NullMarked
package io.hintio.hints;

import org.jspecify.annotations.NullMarked;
