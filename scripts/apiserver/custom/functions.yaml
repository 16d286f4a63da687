# Kubernetes' functions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: beacons.custom.example.com}
spec:
  group: custom.example.com
  scope: Namespaced
  names: {kind: Beacon, plural: beacons}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.address) || !has(self.network) || cidr(self.network).containsIP(self.address)"
                - rule: "!has(self.subnet) || cidr(self.network).containsCIDR(cidr(self.subnet))"
                - rule: "!has(self.request) || !quantity(self.request).isGreaterThan(quantity(self.limit))"
                - rule: "!has(self.firmware) || !self.?oldest.hasValue() || semver(self.firmware).compareTo(semver(self.oldest, true)) >= 0"
                - rule: "!has(self.colours) || sets.contains(['red', 'green', 'white', 'a'], self.colours)"
                - rule: "!has(self.colours) || !has(self.dark) || !sets.intersects(self.colours, self.dark)"
              properties:
                address:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: isIP(self) && ip.isCanonical(self) && !ip(self).isLoopback() && ip(self).family() in [4, 6]
                network:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations: [{rule: cidr(self) == cidr(self).masked() && cidr(self).prefixLength() >= 8}]
                subnet: {type: string, maxLength: 64}
                request:
                  type: string
                  maxLength: 32
                  x-kubernetes-validations: [{rule: "!isQuantity(self) || sign(quantity(self)) >= 0"}]
                limit:
                  type: string
                  maxLength: 32
                  default: 1Gi
                  x-kubernetes-validations: [{rule: quantity(self).add(1).sub(quantity('500m')).asApproximateFloat() < 4e9}]
                lamps:
                  type: string
                  maxLength: 32
                  x-kubernetes-validations: [{rule: quantity(self).isInteger() && quantity(self).asInteger() <= 2000}]
                firmware: {type: string, maxLength: 32}
                oldest:
                  type: string
                  maxLength: 32
                  x-kubernetes-validations: [{rule: "isSemver(self, true) && semver(self, true).major() < 90"}]
                feed:
                  type: string
                  maxLength: 128
                  x-kubernetes-validations:
                    - rule: isURL(self)
                    - rule: "!isURL(self) || url(self).getScheme() in ['https', ''] && url(self).getPort() != '80'"
                    - rule: "!isURL(self) || !('token' in url(self).getQuery()) && url(self).getEscapedPath().endsWith('th')"
                label: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "!format.dns1123Label().validate(self).hasValue()"}]}
                zone: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "!format.dns1123Subdomain().validate(self).hasValue()"}]}
                prefix: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "!format.dns1035LabelPrefix().validate(self).hasValue()"}]}
                key: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "!format.qualifiedName().validate(self).hasValue()"}]}
                mark: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "!format.named('labelValue').value().validate(self).hasValue()"}]}
                secret: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "!format.byte().validate(self).hasValue()"}]}
                pattern:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: self.findAll('[0-9]+').map(n, int(n)).sum() < 60 && self.find('[A-Za-z]+') != 'None'
                    - rule: self.trim() == self && self.split(' ').size() <= 3 && self.lowerAscii().indexOf('a/') < 0
                      messageExpression: "'%s is no pattern'.format([self])"
                colours: {type: array, maxItems: 4, items: {type: string, maxLength: 64}}
                dark: {type: array, maxItems: 4, items: {type: string, maxLength: 64}}
                ranges:
                  type: array
                  maxItems: 8
                  items: {type: integer}
                  x-kubernetes-validations:
                    - rule: self.isSorted() && self.max() - self.min() < 100
                    - rule: self.all(n, self.indexOf(n) == self.lastIndexOf(n))
                weights:
                  type: array
                  maxItems: 8
                  items: {type: number}
                  x-kubernetes-validations: [{rule: self.sum() <= 10}, {rule: "self.all(i, w, i == 0 || w != self[i - 1])"}]
                sectors:
                  type: object
                  maxProperties: 8
                  additionalProperties: {type: integer}
                  x-kubernetes-validations:
                    - rule: self.all(name, angle, name.size() < 7 && angle >= 0)
                    - rule: self.transformList(name, angle, angle).sum() <= 360
---
apiVersion: custom.example.com/v1
kind: Beacon
metadata: {name: north}
spec:
  address: 10.1.2.3
  network: 10.0.0.0/8
  subnet: 10.1.0.0/16
  request: 512Mi
  limit: 2Gi
  lamps: 1.5k
  firmware: 2.1.0-rc.1
  oldest: v2.0
  feed: https://beacons.example.com:8443/north?verbose=1
  label: north-cape
  zone: north.example.com
  prefix: lamp-
  key: example.com/north
  mark: North_1
  secret: bm9ydGg=
  pattern: Fl 3 10s
  colours: [red, white]
  dark: [green]
  ranges: [2, 5, 31]
  weights: [1, 2.5, 5]
  sectors: {east: 100, west: 200}
---
apiVersion: custom.example.com/v1
kind: Beacon
metadata: {name: south}
spec: {address: "fd00::8", network: "fd00::/64", request: 100m, lamps: "12", firmware: 1.0.0, feed: /south, colours: [green], dark: [red]}
