# Keep it out of git, with mode 0600.
mcp:
  github:
    token: "replace-with-the-github-token"
  search_1:
    token: "replace-with-the-first-key"
  search_2:
    token: "replace-with-the-second-key"
  reviewer:
    token: "replace-with-a-long-random-value"

# Other tools' keys: checked for shape, kept, never used.
providers:
  openai:
    api_key: "replace-or-delete"
