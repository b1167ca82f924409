export function urlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) return "The URL must start with http:// or https://";
  return url.username || url.password ? "A URL must not hold a user name or password. Use a token" : undefined;
}
