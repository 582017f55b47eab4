import { SECRET } from '../../../src/core/builtin-types';
import { displayName, isOfType } from '../../../src/core/objects';
import type { ProxiedRequest } from '../network/fault-proxy';
import type { Scenario, Story } from './scenario';
import { secretValues } from './state';

/** The rules that hold at every moment of a run, for every operator. */
export class Guard {
  /** By uid, so that an object which was deleted and made again is missed too. */
  private readonly dataHolders = new Map<string, string>();
  /** Each secret value of the scenario and of the namespace, in clear and in base64, and what to call it. */
  private readonly secrets = new Map<string, string>();

  constructor(
    private readonly scenario: Scenario,
    private readonly story: Story,
  ) {
    // Some reach a Secret only through the operator, and may leak before they do.
    for (const value of JSON.stringify([scenario.fixtures, story]).match(/planted-[\w-]+/g) ?? [])
      this.remember(value, value);
  }

  violations(objects: any[], requests: readonly ProxiedRequest[], log: string): string[] {
    return [...(this.story.destroysData ? [] : this.losses(objects, requests)), ...this.leaks(objects, requests, log)];
  }

  private remember(value: string, name: string): void {
    for (const form of [value, btoa(value)]) this.secrets.set(form, name);
  }

  private losses(objects: any[], requests: readonly ProxiedRequest[]): string[] {
    const { dataKinds = [] } = this.scenario;
    const holders = objects.filter((object) => dataKinds.some((type) => isOfType(object, type)));
    for (const holder of holders) this.dataHolders.set(holder.metadata.uid, displayName(holder));
    const alive = holders.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.uid);
    const gone = [...this.dataHolders].filter(([uid]) => !alive.includes(uid)).map(([, name]) => name);
    const attempts = requests
      .filter(({ method, path }) => method === 'DELETE' && dataKinds.some(({ plural }) => path.includes(`/${plural}/`)))
      .map(({ path }) => path);
    return [...gone, ...attempts].map((name) => `data was deleted: ${name}`);
  }

  /** Looks at what was sent, so a status that was overwritten at once counts too. */
  private leaks(objects: any[], requests: readonly ProxiedRequest[], log: string): string[] {
    for (const secret of objects.filter((object) => isOfType(object, SECRET))) {
      for (const [key, value] of secretValues(secret).filter(([key]) => /password|token|secret/i.test(key))) {
        this.remember(value, `${key} of ${displayName(secret)}`);
      }
    }
    const sent = (part: RegExp) => requests.flatMap(({ path, body }) => (part.test(path) ? body : [])).join('\n');
    const said = { 'a status': sent(/\/status$/), 'an Event': sent(/\/events(\/|$)/), 'the log': log };
    return Object.entries(said).flatMap(([place, text]) =>
      [...this.secrets].filter(([value]) => text.includes(value)).map(([, name]) => `a secret is in ${place}: ${name}`),
    );
  }
}
