import { resolve } from 'node:path';
import { Option } from 'commander';
import { PROJECT_FILE } from '../../core/formats/project/name';
import type { ProjectHost } from '../companion/project-host';
import { EXIT, stopRequested } from '../exit';
import { checkedFile } from '../inputs/files';
import { projectPath } from '../inputs/find-project';
import { filesAmong, namedTargets, withFingerprints } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import {
  examples,
  repeated,
  USUAL_PORT,
  withPage,
  withServers,
  type CliCommand,
  type ConnectOptions,
  type PageOptions,
} from '../options';
import { print } from '../terminal';

const EXAMPLES = examples(
  'wirelens localhost:3000/mcp',
  'wirelens -- node server.js',
  'wirelens --watch src -- node src/server.js',
  'wirelens shop --env staging',
  'wirelens --config .vscode/mcp.json',
  'wirelens session.har',
  '',
  '# With no browser: find a tool, call it, and see what the server does wrong.',
  'wirelens list -- node server.js',
  'wirelens describe quote -- node server.js',
  'wirelens run quote sku=VLV-220 qty=10 -- node server.js',
  '# check calls no tool, so only run finds a fault in a result.',
  'wirelens check -- node server.js',
);

export const serve: CliCommand<ConnectOptions & PageOptions & { watch?: string[] }> = {
  define: (parser) =>
    withServers(withPage(parser))
      .description(
        'Inspect MCP servers and A2A agents in your browser. Serves the page, which connects to the servers and opens the files that you name. With no browser, use the commands list, describe, run and check.',
      )
      .usage('[ADDRESS or FILE…] [options] [-- command…]')
      .argument('[address...]')
      .option(
        '--watch <path>',
        'restart a stdio server, or reconnect, when this file or folder changes (repeatable)',
        repeated,
      )
      .addOption(
        new Option(
          '--route <route>',
          'send requests only from the browser (direct) or only through this process (relay); by default both are tried',
        ).choices(['direct', 'relay']),
      )
      .addHelpText('after', EXAMPLES),

  async run(args, options, serverCommand) {
    const stopped = stopRequested();
    const paths = await filesAmong(args, options);
    const servers = args.filter((word) => !paths.includes(word));
    // The browser does not have the certificate, and a server may take its absence for an anonymous user.
    const route = options.route ?? (options.cert === undefined ? undefined : 'relay');
    const named = withFingerprints(await namedTargets(servers, serverCommand, { ...options, route }));
    const found = projectPath(options);
    const dialer = dialerFor(options, named.targets, found !== undefined);
    const files = await Promise.all(paths.map(checkedFile));
    const hostFor = async (path: string): Promise<ProjectHost> =>
      new (await import('../companion/project-host')).ProjectHost(path, named, { ...options, route }, dialer);
    let project = found === undefined ? undefined : await hostFor(found);
    const path = resolve(PROJECT_FILE);
    async function create(): Promise<ProjectHost> {
      (await import('../save/new-project')).createProject(path, serverCommand);
      project ??= await hostFor(path);
      await project.start(companion.pages);
      return project;
    }
    // With --config, the next launch would not look for the new file.
    const newProject = options.config === undefined ? { path, create } : undefined;
    // A server with paths of its own has one watcher for those and --watch, so that a save restarts it once.
    const others = named.targets.filter(({ watching }) => !watching);
    for (const { watching } of named.targets) watching?.push(...(options.watch ?? []));
    const isWatched = options.watch && (others.length > 0 || named.targets.length === 0);
    const watcher = isWatched ? new (await import('../watch')).Watcher(others, options.watch!) : undefined;
    const { Companion } = await import('../companion/companion');
    const { GateFile } = await import('../link/gate-file');
    const companion = new Companion({
      ...named,
      gate: new GateFile(),
      dialer,
      files,
      project,
      newProject,
      watching: watcher?.names,
    });
    await watcher?.start(companion.pages);
    await project?.start(companion.pages);
    const { openPage, servePage } = await import('../companion/serve-page');
    const host = new (await import('../link/host-companion')).HostCompanion(companion);
    // --insecure and --cert are meant for the servers named here, not for those of a wrapped client.
    const wrapped = new (await import('../wrap/port-taps')).PortTaps(
      companion.taps,
      dialerFor({ ca: options.ca ?? [] }, []),
    );
    try {
      await host.claimPort(options.port ?? USUAL_PORT);
      const page = await servePage(companion, options);
      await host.start(page.url);
      await wrapped.follow(host);
      openPage(page, options);
      print(page.directions);
      await stopped;
      wrapped.stop();
      await Promise.all([watcher?.stop(), project?.stop()]);
      // Pages are cut off before their stdio servers are stopped, or they would report that those had exited.
      companion.close();
      await companion.site.cached();
      // The port comes free before the taps look for another host, so that an open page can go on with that.
      await page.close();
    } finally {
      wrapped.stop();
      host.stop();
    }
    return EXIT.fine;
  },
};
