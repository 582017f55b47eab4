import { X509Certificate } from 'node:crypto';
import { SECRET } from '../../../src/core/builtin-types';
import { CERTIFICATE, ISSUER } from '../../../src/core/foreign-types';
import { isTrue, type Pass, RETRY, type UpstreamOperator } from './controller';
import { issueCertificate, type KeyPair } from './x509';

/** Signs for ACME, for every ClusterIssuer and for the issuers of other groups. */
export const OUTSIDE_AUTHORITY = issueCertificate({ commonName: 'outside-ca', isCA: true });

async function reconcileIssuer(pass: Pass) {
  const { spec, metadata } = pass.object;
  if (isTrue(pass.object, 'Ready') && pass.memory.generation === metadata.generation) return;
  const isMissing = Boolean(spec.ca) && !(await pass.readSecret(spec.ca.secretName));
  const state = isMissing
    ? {
        reason: 'ErrGetKeyPair',
        message: `Error getting keypair for CA issuer: secrets "${spec.ca.secretName}" not found`,
      }
    : { reason: spec.ca ? 'KeyPairVerified' : spec.acme ? 'ACMEAccountRegistered' : 'IsReady' };
  const ready = pass.condition('Ready', !isMissing, { ...state, observedGeneration: metadata.generation });
  await pass.setStatus({ conditions: [ready] });
  pass.memory.generation = metadata.generation;
  return isMissing ? RETRY : undefined;
}

/** The data of a Certificate's Secret, or nothing while its Issuer is not ready. */
async function issue(pass: Pass): Promise<Record<string, string> | undefined> {
  const { spec } = pass.object;
  const { name, kind = 'Issuer', group = 'cert-manager.io' } = spec.issuerRef;
  const isLocal = kind === 'Issuer' && group === 'cert-manager.io';
  const issuer = isLocal ? pass.get(ISSUER, name) : undefined;
  if (isLocal && !isTrue(issuer, 'Ready')) return undefined;
  const signing = issuer?.spec.ca && (await pass.readSecret(issuer.spec.ca.secretName));
  const outside = issuer?.spec.selfSigned ? undefined : OUTSIDE_AUTHORITY;
  const authority: KeyPair | undefined = signing ? { cert: signing['tls.crt'], key: signing['tls.key'] } : outside;
  const notAfter = new Date(Date.now() + parseInt(spec.duration ?? '2160h') * 3_600_000);
  const { cert, key } = issueCertificate({ ...spec, notAfter }, authority);
  return { 'tls.crt': cert, 'tls.key': key, ...(!issuer?.spec.acme && { 'ca.crt': authority?.cert ?? cert }) };
}

async function reconcileCertificate(pass: Pass) {
  const { spec, metadata } = pass.object;
  const { name, generation: observedGeneration } = metadata;
  if (pass.memory.generation === observedGeneration) return;
  const { commonName, dnsNames = [], issuerRef } = spec;
  const annotations = {
    'cert-manager.io/certificate-name': name,
    'cert-manager.io/common-name': commonName ?? '',
    'cert-manager.io/alt-names': dnsNames.join(','),
    'cert-manager.io/issuer-name': issuerRef.name,
    'cert-manager.io/issuer-kind': issuerRef.kind ?? '',
  };
  // The Secret has no owner, so it outlives its Certificate, and a later one for the same names takes it as it is.
  const secret = await pass.client.find(SECRET, { namespace: metadata.namespace, name: spec.secretName });
  const fits = Object.entries(annotations).every(([key, value]) => secret?.metadata.annotations?.[key] === value);
  const fails = pass.fails('failedCertificate');
  const data = fits ? { 'tls.crt': atob(secret!.data!['tls.crt']) } : fails ? undefined : await issue(pass);
  if (!data) {
    const due = secret
      ? { reason: 'SecretMismatch', message: 'Existing issued Secret is not up to date for spec', observedGeneration }
      : { reason: 'DoesNotExist', message: 'Issuing certificate as Secret does not exist', observedGeneration };
    const failed = {
      ...due,
      reason: 'Failed',
      message: 'The certificate request has failed to complete and will be retried: the issuer refused it',
    };
    await pass.setStatus({
      conditions: [pass.condition('Ready', false, due), pass.condition('Issuing', !fails, fails ? failed : due)],
      failedIssuanceAttempts: fails ? 1 : null,
    });
    return RETRY;
  }
  if (!fits) {
    await pass.apply(SECRET, {
      metadata: { name: spec.secretName, annotations, labels: { 'controller.cert-manager.io/fao': 'true' } },
      type: secret?.type ?? 'kubernetes.io/tls',
      stringData: data,
    });
  }
  const { validFrom, validTo } = new X509Certificate(data['tls.crt']);
  const message = 'Certificate is up to date and has not expired';
  await pass.setStatus({
    conditions: [pass.condition('Ready', true, { reason: 'Ready', message, observedGeneration })],
    notBefore: new Date(validFrom).toISOString(),
    notAfter: new Date(validTo).toISOString(),
    failedIssuanceAttempts: null,
  });
  pass.memory.generation = observedGeneration;
}

/** A light cert-manager: real certificates, but no renewal, no requests, no Ingress shim and no webhook. */
export const certManager: UpstreamOperator = {
  manager: 'cert-manager-certificates-issuing',
  reconcilers: [
    [ISSUER, reconcileIssuer],
    [CERTIFICATE, reconcileCertificate],
  ],
};
