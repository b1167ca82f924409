import { connect } from "node:net";

/** Sends a request's head exactly as given, which fetch would not, and returns the answer's status. */
export function rawStatus(url: string, line: string, headers: Record<string, string>): Promise<number> {
  const { hostname, port, host } = new URL(url);
  const head = Object.entries({ host, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  return new Promise((resolve, reject) => {
    const socket = connect(Number(port), hostname, () => socket.write(`${line} HTTP/1.1\r\n${head.join("")}\r\n`));
    socket.on("error", reject).once("data", (data) => {
      resolve(Number(String(data).split(" ")[1]));
      socket.destroy();
    });
  });
}

/** A stand-in for some other program on a loopback port, which notes all that it is sent. */
export function recordingServer(answer: (request: Request) => Response = () => Response.json({}), port = 0) {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    async fetch(request) {
      requests.push(JSON.stringify([request.url, [...request.headers], await request.text()]));
      return answer(request);
    },
  });
  const url = `http://127.0.0.1:${server.port}`;
  return { requests, url, port: server.port, [Symbol.asyncDispose]: () => server.stop(true) };
}
