import { StringDecoder } from "node:string_decoder";

export function splitLines(onLine) {
  const decoder = new StringDecoder();
  let start = "";
  return (chunk) => {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = start + lines[0];
    start = lines.pop();
    for (const line of lines) onLine(line);
  };
}
