import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { run } from '../../../../src/testing/process';
import { cachedInstall } from '../../../../src/tools/tools';
import { describeWith } from '../../../support/needs';
import { containerOf, envOf, find, platformWith, renderWith } from '../../../support/ilm/platforms';
import { scratch } from '../../../support/scratch';
import { issueCertificate, type KeyPair } from '../../../support/upstream-operators/x509';

/** The release of the client that ILM's core is built with. */
const QPID = '2.9.0';
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>test</artifactId><version>1</version>
<dependencies><dependency><groupId>org.apache.qpid</groupId><artifactId>qpid-jms-client</artifactId><version>${QPID}</version></dependency></dependencies></project>`;
const CLIENT = `class Client {
  public static void main(String[] urls) throws Exception {
    new org.apache.qpid.jms.JmsConnectionFactory(urls[0]).createConnection("user", "password");
  }
}`;

function qpidJars(): string {
  return cachedInstall(`qpid-jms-${QPID}`, (target) => {
    const args = ['-q', '-B', 'dependency:copy-dependencies', `-DoutputDirectory=${target}`];
    execFileSync('mvn', args, { cwd: scratch({ 'pom.xml': POM }) });
  });
}

/** Dials a server that has this certificate as the scheduler would, and tells whether AMQP was spoken to it. */
async function speaksTo(served: KeyPair, bundle: string): Promise<boolean> {
  let heard = '';
  const server = createServer(served, (socket) => {
    socket.on('error', () => {});
    socket.once('data', (data) => {
      heard = data.toString();
      socket.end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const platform = platformWith({ messaging: { host: '127.0.0.1', port, tls: { caSecretRef: 'ca' } } });
  const { secrets, workloads } = renderWith(platform, { secrets: { ca: { 'ca.crt': bundle } } });

  const cwd = scratch({ 'Client.java': CLIENT });
  const { data } = find(secrets, 'Secret', 'ilm-messaging-trust-store');
  writeFileSync(join(cwd, 'truststore.jks'), Buffer.from(data['truststore.jks'], 'base64'));
  const scheduler = containerOf(workloads, 'scheduler');
  const { mountPath } = scheduler.volumeMounts.find(({ name }) => name === 'broker-ca');
  const url = envOf(scheduler).BROKER_URL.replace(mountPath, cwd);
  await run('java', ['-XX:TieredStopAtLevel=1', '-cp', join(qpidJars(), '*'), 'Client.java', url], { cwd });
  server.close();
  return heard.startsWith('AMQP');
}

describeWith(['java', 'mvn'], "ILM's real AMQP client, with the rendered address and trust store", () => {
  const [ca, other, stranger] = ['ca', 'other', 'stranger'].map((commonName) =>
    issueCertificate({ commonName, isCA: true }),
  );
  const bundle = other.cert + ca.cert;
  const broker = { commonName: 'broker', ipAddresses: ['127.0.0.1'] };

  test.each([
    ['trusts any CA of the bundle', issueCertificate(broker, ca), true],
    ['refuses another CA', issueCertificate(broker, stranger), false],
    ['refuses another name', issueCertificate({ commonName: 'broker', dnsNames: ['mq.example.com'] }, ca), false],
  ])('%s', async (_, served, expected) => {
    expect(await speaksTo(served, bundle)).toBe(expected);
  });
});
