import { connect } from "node:net";

// Shorter than the 5 s after which Node's servers close an idle socket.
const REUSE_MS = 3000;

/** One keep-alive HTTP/1.1 socket, read by hand: Node's own client costs more than the servers under test. */
class Connection {
  #unread = Buffer.alloc(0);
  #step = this.#readHead;
  #remaining = 0;
  #chunked = false;
  #exchange;

  constructor(port) {
    this.socket = connect({ port, host: "127.0.0.1", noDelay: true });
    this.socket.on("data", (data) => {
      this.#unread = this.#unread.length > 0 ? Buffer.concat([this.#unread, data]) : data;
      while (this.#unread.length > 0 && this.#step());
    });
    this.socket.on("error", (error) => this.#exchange?.end(error));
    this.socket.on("close", () => this.#exchange?.end(new Error("The connection closed before the answer ended")));
  }

  send(text, exchange) {
    this.#exchange = exchange;
    this.socket.write(text);
  }

  #takeUpTo(separator) {
    const end = this.#unread.indexOf(separator);
    if (end === -1) return undefined;
    const text = this.#unread.latin1Slice(0, end);
    this.#unread = this.#unread.subarray(end + separator.length);
    return text;
  }

  #readHead() {
    const head = this.#takeUpTo("\r\n\r\n");
    if (head === undefined) return false;
    this.#exchange.head = head;
    this.#chunked = /^transfer-encoding: chunked/im.test(head);
    this.#remaining = Number(/^content-length: (\d+)/im.exec(head)?.[1] ?? 0);
    if (this.#chunked) return this.#next(this.#readChunkSize);
    return this.#remaining > 0 ? this.#next(this.#readBody) : this.#finish();
  }

  #readChunkSize() {
    const line = this.#takeUpTo("\r\n");
    if (!line) return line === "";
    this.#remaining = Number.parseInt(line, 16);
    return this.#next(this.#remaining > 0 ? this.#readBody : this.#readLastLine);
  }

  #readBody() {
    const part = this.#unread.subarray(0, this.#remaining);
    this.#unread = this.#unread.subarray(part.length);
    this.#remaining -= part.length;
    this.#exchange.data(part);
    if (this.#remaining > 0) return false;
    return this.#chunked ? this.#next(this.#readChunkSize) : this.#finish();
  }

  #readLastLine() {
    return this.#takeUpTo("\r\n") !== undefined && this.#finish();
  }

  #next(step) {
    this.#step = step;
    return true;
  }

  #finish() {
    const exchange = this.#exchange;
    this.#exchange = undefined;
    this.idleSince = performance.now();
    exchange.end();
    return this.#next(this.#readHead);
  }
}

export function httpPool(port) {
  const all = new Set();
  const idle = [];

  function take() {
    const connection = idle.pop() ?? new Connection(port);
    if (connection.socket.writable && !(performance.now() - connection.idleSince > REUSE_MS)) {
      all.add(connection);
      return connection;
    }
    all.delete(connection);
    connection.socket.destroy();
    return take();
  }

  /** Resolves once the answer has ended. With `onData`, the body goes there as it comes. */
  function send(method, path, headers, body, onData) {
    const head = `${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\n${headers}`;
    return new Promise((resolve, reject) => {
      const connection = take();
      const parts = [];
      const exchange = {
        head: "",
        data: onData ?? ((part) => parts.push(part)),
        end(error) {
          if (error) return reject(error);
          idle.push(connection);
          const text = (parts.length === 1 ? parts[0] : Buffer.concat(parts)).toString();
          if (exchange.head[9] === "2") resolve({ head: exchange.head, text });
          else reject(new Error(`${method} ${path}: ${exchange.head.slice(9, 12)} ${text.slice(0, 300)}`));
        },
      };
      connection.send(`${head}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`, exchange);
    });
  }

  function close() {
    for (const { socket } of all) socket.destroy();
  }

  return { send, close };
}
