# It holds no secrets, so it can be shared and kept in git.
credential_store:
  api_key:
    file: auth.yaml # Optional. A relative path starts at this file's folder.

mcp:
  mode: global
  servers:
    - name: github
      url: https://mcp.example.com/github
      auth:
        mode: static_bearer
        static_bearer:
          token_ref: github

    - name: search
      url: http://search.tools.svc.cluster.local/mcp
      allow_http: true
      auth:
        mode: static_bearer
        static_bearer:
          token_refs: [search_1, search_2]

    - name: tracker
      url: https://tracker.example.com/mcp
      auth:
        mode: oauth

    - name: docs
      url: https://docs.example.com/mcp
      auth:
        mode: none

agents:
  - name: reviewer
    token_ref: reviewer
    allow: [github, docs]
