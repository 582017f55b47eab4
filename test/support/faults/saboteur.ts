import { eventually } from '../../../src/testing/eventually';
import type { RunningOperator } from '../../../src/testing/run-operator';
import type { Fault, FaultProxy, ProxiedRequest } from '../network/fault-proxy';
import type { Random } from '../random';
import type { Disturbance } from './disturbances';

/** Carries out a disturbance on one operator, through the proxies in front of all that it talks to. */
export class Saboteur {
  /** The names of the disturbances that took effect. */
  readonly struck = new Set<string>();
  private revived: Promise<unknown> = Promise.resolve();
  private fate?: ReturnType<Disturbance['begin']>;
  private isDying = false;

  constructor(
    private readonly api: FaultProxy,
    private readonly operator: RunningOperator,
    private readonly random: Random,
  ) {}

  decide(request: ProxiedRequest): Fault | undefined | false {
    return this.isDying ? { refuse: 503 } : this.fate?.(request);
  }

  begin(disturbance: Disturbance): void {
    const { api, random } = this;
    this.fate = disturbance.begin({ api, random, struck: (name) => this.struck.add(name), crash: () => this.crash() });
  }

  async end(): Promise<void> {
    this.fate = undefined;
    this.api.dropEvent = () => false;
    this.api.lagEvent = () => 0;
    await eventually(() => !this.isDying);
    await this.revived;
  }

  private crash(): Fault {
    this.isDying = true;
    return {
      loseAnswer: async () => {
        await this.operator.kill();
        this.isDying = false;
        // A start that the next kill cuts short is no failure, and one that fails by itself shows in the run.
        this.revived = this.operator.restart().catch(() => {});
      },
    };
  }
}
