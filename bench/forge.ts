import { setTimeout as sleep } from 'node:timers/promises';
import type { CustomResource, ResourceType } from '../src/core/objects';
import type { KubeClient } from '../src/kube/client';
import { forge } from '../src/operators/forge/definition';
import { findCondition } from '../src/runtime/pass/conditions';
import { ForgeDouble } from '../test/support/forge/double';
import { createMany, follow, withPlane } from './cluster';
import { bundleOf, type Contender, type Enter, programAt, until } from './contenders';
import { type Case, type Figures, seconds } from './figures';
import { megabytes } from './usage';

const MINUTE_MS = 60_000;
const three = <T>(make: (index: number) => T): T[] => [0, 1, 2].map(make);

/** For each kind: how many there are to an organisation, and the spec of one. */
function kindsFor(organizations: number): [string, number, (index: number) => object][] {
  const organization = (index: number): string => `organization-${index % organizations}`;
  const hosts = three((host) => ({ name: `host-${host}.example.com` }));
  const groups = three((group) => ({ name: `group-${group}`, hosts: [hosts[group]!.name] }));
  const parts = (index: number): object => ({
    project: `project-${index % organizations}`,
    inventory: `inventory-${index % organizations}`,
  });
  return [
    ['Organization', 1, () => ({ description: 'An organisation' })],
    [
      'Project',
      3,
      (index) => ({ organization: organization(index), scmType: 'git', scmUrl: 'https://git.example.com/a.git' }),
    ],
    ['Inventory', 1, (index) => ({ organization: organization(index), hosts, groups })],
    ['JobTemplate', 5, (index) => ({ organization: organization(index), playbook: 'site.yml', ...parts(index) })],
  ];
}

/** Creates the resources a kind at a time, since the peer would otherwise wait out its timers. */
async function synchronize(client: KubeClient, contender: Contender, organizations: number): Promise<void> {
  for (const [kind, each, spec] of kindsFor(organizations)) {
    const type = forge.kinds.find(({ type }) => type.kind === kind)!.type as ResourceType<CustomResource>;
    const ready = new Set<string>();
    await follow(
      client,
      type,
      ({ metadata, status }) => findCondition(status, 'Ready')?.status === 'True' && ready.add(metadata.name),
    );
    await createMany(client, type, each * organizations, (index) => ({ spec: spec(index) }));
    await until(contender, () => ready.size === each * organizations);
  }
}

function measure(enter: Enter, organizations: number, settled: boolean): Promise<Figures> {
  return withPlane(forge, async (plane): Promise<Figures> => {
    const backend = await ForgeDouble.start();
    const contender = await enter(plane, { env: { FORGE_URL: backend.url, FORGE_TOKEN: backend.token } });
    try {
      const pid = await contender.start();
      const time = await seconds(() => synchronize(plane.client, contender, organizations));
      if (!settled) return { 'all Ready, s': time, 'peak RSS, MB': megabytes(pid, 'VmHWM') };
      await sleep(5000);
      const [requests, writes] = [backend.requests.length, plane.writes().length];
      await sleep(MINUTE_MS);
      await contender.confirmRunning();
      return {
        'backend requests': backend.requests.length - requests,
        'Kubernetes writes': plane.writes().length - writes,
      };
    } finally {
      await contender.stop();
      await backend.stop();
    }
  });
}

export const FORGE_CASES: Case[] = [
  {
    name: 'forge',
    title: '500 settled Forge resources, for a minute',
    runs: ({ forge: peer }) => [
      () => measure(bundleOf(forge), 50, true),
      peer ? () => measure(programAt(peer), 50, true) : undefined,
    ],
  },
  {
    name: 'forge-tenfold',
    title: 'Ten times the Forge resources',
    columns: ['1,000', '100'],
    runs: () => [() => measure(bundleOf(forge), 100, false), () => measure(bundleOf(forge), 10, false)],
  },
];
