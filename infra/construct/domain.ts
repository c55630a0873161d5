import { ApiMapping, DomainName, type HttpStage } from 'aws-cdk-lib/aws-apigatewayv2';
import { ARecord, RecordTarget } from 'aws-cdk-lib/aws-route53';
import { ApiGatewayv2DomainProperties } from 'aws-cdk-lib/aws-route53-targets';
import { Construct } from 'constructs';
import type { YendorDomain } from './props.ts';

/** Serves a stage under a name of the owner's. */
export class CustomDomain extends Construct {
  /** The host that the name's DNS record must point at. */
  readonly target: string;

  constructor(scope: Construct, stage: HttpStage, { name, certificate, hostedZone }: YendorDomain) {
    super(scope, 'Domain');
    const domainName = new DomainName(this, 'Name', { domainName: name, certificate });
    new ApiMapping(this, 'Mapping', { api: stage.api, stage, domainName });
    this.target = domainName.regionalDomainName;
    if (!hostedZone) return;
    new ARecord(this, 'Alias', {
      zone: hostedZone,
      // Without the last dot, the CDK may append the zone's name.
      recordName: `${name}.`,
      target: RecordTarget.fromAlias(new ApiGatewayv2DomainProperties(this.target, domainName.regionalHostedZoneId)),
    });
  }
}
