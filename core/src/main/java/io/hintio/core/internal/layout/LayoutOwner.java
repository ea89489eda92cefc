package io.hintio.core.internal.layout;

/** Lets the library reach a view's layout, through {@link Layout#of}, without a public method on the view. */
public abstract class LayoutOwner {
    final Layout layout;

    protected LayoutOwner(Layout layout) {
        this.layout = layout;
    }
}
