/** Opens files under a site's hints and moves their bytes without blocking. Start at {@link io.hintio.HintIO}. */
@NullMarked
package io.hintio;

import org.jspecify.annotations.NullMarked;
