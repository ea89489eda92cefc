package io.hintio.vertx;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.streams.Pipe;
import io.vertx.core.streams.WriteStream;

/**
 * A pipe that ends an HTTP message after a failure by resetting it. Vert.x's own would end it normally, and the peer
 * would take a part of the file for the whole.
 */
final class ResettingPipe implements Pipe<Buffer> {
    private final Pipe<Buffer> pipe;
    private volatile boolean endsOnFailure = true;

    ResettingPipe(Pipe<Buffer> pipe) {
        this.pipe = pipe;
    }

    @Override
    public Pipe<Buffer> endOnFailure(boolean end) {
        endsOnFailure = end;
        pipe.endOnFailure(end);
        return this;
    }

    @Override
    public Pipe<Buffer> endOnSuccess(boolean end) {
        pipe.endOnSuccess(end);
        return this;
    }

    @Override
    public Pipe<Buffer> endOnComplete(boolean end) {
        return endOnFailure(end).endOnSuccess(end);
    }

    @Override
    public Future<Void> to(WriteStream<Buffer> destination) {
        if (endsOnFailure && destination instanceof HttpServerResponse response) {
            return pipe.endOnFailure(false).to(response).onFailure(failure -> response.reset());
        }
        if (endsOnFailure && destination instanceof HttpClientRequest request) {
            return pipe.endOnFailure(false).to(request).onFailure(failure -> request.reset(0, failure));
        }
        return pipe.to(destination);
    }

    @Override
    public void close() {
        pipe.close();
    }
}
