/** The executable of an installed MCP Inspector 2. Without one, its figures are left out. */
export const INSPECTOR = process.env.WIRELENS_BENCH_INSPECTOR;

/**
 * Keeps Inspector on loopback, and away from the user's browser, keychain and files. Always name a
 * server too: its default catalog lists a public one.
 */
export const inspectorEnvironment = (home: string) => ({
  PATH: process.env.PATH,
  HOME: home,
  USERPROFILE: home,
  HOST: '127.0.0.1',
  MCP_SANDBOX_PORT: '0',
  MCP_APP_ORIGIN_PORT: '0',
  MCP_AUTO_OPEN_ENABLED: 'false',
  MCP_INSPECTOR_SECRET_STORE: 'memory',
});
