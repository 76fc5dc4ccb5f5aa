/** Loaded on first use: a server with no `MCP_CONFIG` pays nothing for it. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it is the modules' own type
export async function loadSdk() {
  const [{ Client }, stdio, http, types] = await Promise.all([
    import('@modelcontextprotocol/sdk/client/index.js'),
    import('@modelcontextprotocol/sdk/client/stdio.js'),
    import('@modelcontextprotocol/sdk/client/streamableHttp.js'),
    import('@modelcontextprotocol/sdk/types.js'),
  ]);
  return { Client, stdio, http, types };
}

export type Sdk = Awaited<ReturnType<typeof loadSdk>>;
