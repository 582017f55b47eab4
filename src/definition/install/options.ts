import type { Affinity, ResourceRequirements, Toleration, TopologySpreadConstraint } from 'kubernetes-types/core/v1';
import type { Setting, Settings, SettingValue } from '../../core/operator/settings';

type Text = Readonly<Record<string, string>>;

/** A key of a Secret in the operator's namespace. */
export interface SecretKey {
  readonly name: string;
  readonly key: string;
}

type GivenSetting<S extends Setting> = S extends { secret: true }
  ? SecretKey
  : Setting extends S
    ? SettingValue | SecretKey
    : SettingValue<S>;

/** A bundle that each pod downloads when it starts. */
export interface BundleSource {
  readonly url: string;
  readonly sha256: string;
}

export interface Scheduling {
  readonly nodeSelector?: Text;
  readonly tolerations?: Toleration[];
  readonly affinity?: Affinity;
  readonly topologySpreadConstraints?: TopologySpreadConstraint[];
  readonly priorityClassName?: string;
}

/** How an operator is installed. With neither `image` nor `bundle`, the reconciler is embedded in ConfigMaps. */
export interface InstallOptions<S extends Settings = Settings> extends Scheduling {
  /** The definition's namespace by default. */
  readonly namespace?: string;
  /** Whether the Namespace object is emitted. True by default. */
  readonly createNamespace?: boolean;
  /** Confines the operator, and its permissions, to one namespace, which must exist. */
  readonly watchNamespace?: string;
  /** Whether the CRDs are emitted. True by default. */
  readonly crds?: boolean;
  /** Whether roles and bindings are emitted. True by default. */
  readonly rbac?: boolean;
  readonly serviceAccount?: { readonly create?: boolean; readonly name?: string; readonly annotations?: Text };

  /** An image made by `keelson package --as image`. */
  readonly image?: string;
  readonly bundle?: BundleSource;
  /** What runs an embedded or downloaded bundle. It must have `node`, 20 or later, on its PATH. */
  readonly nodeImage?: string;
  /** `IfNotPresent` by default. */
  readonly imagePullPolicy?: 'Always' | 'IfNotPresent' | 'Never';
  /** Names of Secrets in the operator's namespace. */
  readonly imagePullSecrets?: readonly string[];
  /** Leaves the user id to the cluster even on the stock Node image, which would otherwise start as root. */
  readonly openshift?: boolean;

  /** 1 by default. Further replicas stand by. */
  readonly replicas?: number;
  /** True by default. */
  readonly leaderElection?: boolean;
  readonly resources?: ResourceRequirements;
  /** `true` keeps one of several pods available. It lets a lone pod go, so that its node can be drained. */
  readonly podDisruptionBudget?: boolean | { readonly minAvailable: number | string };
  /** 8081 by default. */
  readonly probePort?: number;
  /** Both true by default, as the `restricted` Pod Security level demands of the first. */
  readonly securityContext?: { readonly runAsNonRoot?: boolean; readonly readOnlyRootFilesystem?: boolean };

  /**
   * On by default, on 8443 with TLS and Kubernetes authentication. Under `watchNamespace` the ClusterRoles for
   * that are left out, unless `secure` is given; the operator does without them.
   */
  readonly metrics?: boolean | { readonly port?: number; readonly secure?: boolean };
  /**
   * Needs the Prometheus operator's CRDs. Prometheus presents its own token, or else the key `token` of
   * `tokenSecret`, a Secret in the operator's namespace.
   */
  readonly serviceMonitor?: boolean | { readonly labels?: Text; readonly tokenSecret?: string };
  /** Alerts on the operator and its resources. Needs the Prometheus operator's CRDs. */
  readonly prometheusRule?: boolean | { readonly labels?: Text };
  /** A ConfigMap that Grafana's dashboard sidecar picks up. */
  readonly grafanaDashboard?: boolean | { readonly labels?: Text };

  /** The operator's own settings. Only those given here are put in the Deployment. */
  readonly settings?: { readonly [Key in keyof S]?: GivenSetting<S[Key]> };
  /** Further variables for every container, such as HTTPS_PROXY. */
  readonly env?: Text;
  /** Added to the pods, and to every object but the Namespace and the CRDs. */
  readonly labels?: Text;
  readonly podAnnotations?: Text;
}

export function isSecret(setting: Setting): boolean {
  return setting.type === 'string' && setting.secret === true;
}
