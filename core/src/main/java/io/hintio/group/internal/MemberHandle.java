package io.hintio.group.internal;

/** Lets the library reach the {@link Member} behind a {@code Group} without a public method for it. */
public abstract class MemberHandle {
    final Member member;

    protected MemberHandle(Member member) {
        this.member = member;
    }
}
