export async function searchTools(client, query, limit) {
  const { content } = await client.request("tools/call", { name: "search_tools", arguments: { query, limit } });
  return JSON.parse(content[0].text).tools;
}
