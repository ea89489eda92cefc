package io.hintio.group.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.group.internal.transport.Roster;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Arrays;
import javax.crypto.spec.SecretKeySpec;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private static final String KEY = "the secret of this job";
    private static final int CHALLENGE_BYTES = 20;

    private final Secret secret = secret(KEY);
    private final Pipe toCalled = pipe();
    private final Pipe toCaller = pipe();

    private record End(Pipe in, Pipe out) implements ByteChannel {
        @Override
        public int read(ByteBuffer target) {
            return in.read(target);
        }

        @Override
        public int write(ByteBuffer source) {
            return out.write(source);
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }

    @Test
    void ranksOfOneJobProveItToEachOtherWithoutSendingTheSecret() throws IOException {
        Handshake called = Handshake.called(secret, 2, 4);

        shake(Handshake.calling(secret(KEY), 3, 4, 2), called);

        assertThat(called.peer()).isEqualTo(3);
        assertThat(new String(toCalled.written(), US_ASCII) + new String(toCaller.written(), US_ASCII))
                .doesNotContain(KEY);
    }

    @Test
    void aRankOfAnotherJobIsRefusedAndGetsNoProof() {
        assertRefused(() -> shake(Handshake.calling(secret("other"), 3, 4, 2), Handshake.called(secret, 2, 4)));

        assertThat(toCaller.written()).hasSize(CHALLENGE_BYTES);
    }

    @Test
    void aCallThatReachesTheWrongRankIsRefused() {
        assertRefused(() -> shake(Handshake.calling(secret, 3, 4, 1), Handshake.called(secret, 2, 4)));
    }

    @Test
    void theBytesOfAnEarlierHandshakeProveNothingOnEitherSide() throws IOException {
        shake(Handshake.calling(secret, 3, 4, 2), Handshake.called(secret, 2, 4));

        assertRefused(() -> Handshake.called(secret, 2, 4).advance(hearing(toCalled.written())));
        assertRefused(() -> Handshake.calling(secret, 3, 4, 2).advance(hearing(toCaller.written())));
    }

    @Test
    void aCallersOwnProofSentBackToItProvesNothing() throws IOException {
        Handshake caller = Handshake.calling(secret, 2, 4, 2);
        Handshake.called(secret, 2, 4).advance(new End(toCalled, toCaller));
        caller.advance(new End(toCaller, toCalled));
        byte[] said = toCalled.written();

        assertRefused(() -> caller.advance(hearing(Arrays.copyOfRange(said, CHALLENGE_BYTES, said.length))));
    }

    @Test
    void anotherKindOfServerIsToldNothing() {
        End end = hearing("220 another kind of server\r\n".getBytes(US_ASCII));

        assertThatThrownBy(() -> Handshake.calling(secret, 0, 2, 1).advance(end))
                .hasMessage("what listens there is not this version of hintio");
        assertThat(end.out.written()).isEmpty();
    }

    private void shake(Handshake caller, Handshake called) throws IOException {
        assertThat(called.advance(new End(toCalled, toCaller))).isFalse();
        assertThat(caller.advance(new End(toCaller, toCalled))).isFalse();
        assertThat(called.advance(new End(toCalled, toCaller))).isTrue();
        assertThat(caller.advance(new End(toCaller, toCalled))).isTrue();
    }

    private static void assertRefused(ThrowingCallable handshake) {
        assertThatThrownBy(handshake)
                .isInstanceOf(ProtocolException.class)
                .hasMessage("it does not know this job's secret");
    }

    private static End hearing(byte[] bytes) {
        return new End(Pipe.holding(bytes, () -> 1000), pipe());
    }

    private static Pipe pipe() {
        return new Pipe(1000, () -> 1000);
    }

    private static Secret secret(String key) {
        return new Secret(new SecretKeySpec(key.getBytes(US_ASCII), Roster.MAC));
    }
}
