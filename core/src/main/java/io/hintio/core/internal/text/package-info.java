/** Reading and wording of users' text. Depends on nothing else in hintio. */
@NullMarked
package io.hintio.core.internal.text;

import org.jspecify.annotations.NullMarked;
