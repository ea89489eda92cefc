package io.hintio.group.internal.protocol;

import static io.hintio.group.internal.protocol.Secret.NONCE_BYTES;
import static io.hintio.group.internal.protocol.Secret.PROOF_BYTES;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.security.MessageDigest;

/**
 * Both ends of a new connection prove that they know the job's secret, without sending it:
 *
 * <ol>
 *   <li>The called rank sends a nonce.
 *   <li>The caller sends its rank, a nonce, and its HMAC of both ranks and both nonces.
 *   <li>The called rank checks that, and only then sends its own HMAC of the same.
 * </ol>
 *
 * <p>Each step has a fixed length, so an unknown peer cannot influence how much this rank allocates or reads.
 */
public final class Handshake {
    /** "hit" and the version of the handshake and the frames. */
    private static final int MAGIC = 0x68697401;

    private enum Step {
        CHALLENGE(Integer.BYTES + NONCE_BYTES),
        CALLERS_PROOF(Integer.BYTES + NONCE_BYTES + PROOF_BYTES),
        CALLED_PROOF(PROOF_BYTES),
        DONE(0);

        final int bytes;

        Step(int bytes) {
            this.bytes = bytes;
        }
    }

    private final Secret secret;
    private final int rank;
    private final int size;
    private final byte[] ownNonce;
    private final byte[] othersNonce = new byte[NONCE_BYTES];
    private int peer;
    private Step awaited;
    private ByteBuffer incoming;
    private ByteBuffer outgoing = ByteBuffer.allocate(0);

    private Handshake(Secret secret, int rank, int size, int peer, Step awaited) {
        this.secret = secret;
        this.rank = rank;
        this.size = size;
        this.peer = peer;
        this.awaited = awaited;
        this.incoming = ByteBuffer.allocate(awaited.bytes);
        this.ownNonce = secret.nonce();
    }

    /** For a rank that has connected to {@code peer}. */
    public static Handshake calling(Secret secret, int rank, int size, int peer) {
        return new Handshake(secret, rank, size, peer, Step.CHALLENGE);
    }

    /** For a rank that has accepted a connection. */
    public static Handshake called(Secret secret, int rank, int size) {
        Handshake handshake = new Handshake(secret, rank, size, -1, Step.CALLERS_PROOF);
        handshake.outgoing = ByteBuffer.allocate(Step.CHALLENGE.bytes)
                .putInt(MAGIC)
                .put(handshake.ownNonce)
                .flip();
        return handshake;
    }

    /** The rank at the other end, once it has proved the secret. */
    public int peer() {
        return peer;
    }

    /**
     * Goes as far as the bytes at hand allow, and tells whether both ends have proved the secret.
     *
     * @throws ProtocolException if the other end is no rank of this job
     */
    public boolean advance(ByteChannel channel) throws IOException {
        while (true) {
            channel.write(outgoing);
            if (outgoing.hasRemaining()) {
                throw new IOException("a new connection had no room for " + outgoing.limit() + " bytes");
            }
            if (awaited == Step.DONE) {
                return true;
            }
            if (channel.read(incoming) < 0) {
                throw new EOFException("it ends the connection without accepting this job's secret");
            }
            if (incoming.hasRemaining()) {
                return false;
            }
            awaited = take(incoming.flip());
            incoming = ByteBuffer.allocate(awaited.bytes);
        }
    }

    private Step take(ByteBuffer bytes) throws ProtocolException {
        switch (awaited) {
            case CHALLENGE -> {
                if (bytes.getInt() != MAGIC) {
                    throw new ProtocolException("what listens there is not this version of hintio");
                }
                bytes.get(othersNonce);
                outgoing = ByteBuffer.allocate(Step.CALLERS_PROOF.bytes)
                        .putInt(rank)
                        .put(ownNonce)
                        .put(secret.proof(true, rank, peer, ownNonce, othersNonce))
                        .flip();
                return Step.CALLED_PROOF;
            }
            case CALLERS_PROOF -> {
                int claimed = bytes.getInt();
                bytes.get(othersNonce);
                require(secret.proof(true, claimed, rank, othersNonce, ownNonce), bytes);
                if (claimed < 0 || claimed >= size) {
                    throw new ProtocolException("the job has no rank " + claimed);
                }
                peer = claimed;
                outgoing = ByteBuffer.wrap(secret.proof(false, peer, rank, othersNonce, ownNonce));
                return Step.DONE;
            }
            default -> {
                require(secret.proof(false, rank, peer, ownNonce, othersNonce), bytes);
                return Step.DONE;
            }
        }
    }

    private static void require(byte[] proof, ByteBuffer bytes) throws ProtocolException {
        byte[] given = new byte[PROOF_BYTES];
        bytes.get(given);
        if (!MessageDigest.isEqual(proof, given)) {
            throw new ProtocolException("it does not know this job's secret");
        }
    }
}
