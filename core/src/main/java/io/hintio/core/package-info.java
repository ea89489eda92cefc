/** The values that every part of hintio shares: infos, hints, settings, views and errors. */
@NullMarked
package io.hintio.core;

import org.jspecify.annotations.NullMarked;
