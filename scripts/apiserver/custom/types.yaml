# The types that a schema gives to values, with defaults and nulls.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: voyages.custom.example.com}
spec:
  group: custom.example.com
  scope: Cluster
  names: {kind: Voyage, plural: voyages}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: "!has(self.spec.line) || self.metadata.name.startsWith(self.spec.line)"
              fieldPath: .spec.line
            - rule: "!has(self.status) || self.kind != 'Voyage'"
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: "!self.endsWith('x')"}]}
            status: {type: object, properties: {sailed: {type: boolean}}}
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.arrives) || self.departs + self.takes <= self.arrives"
                  reason: FieldValueForbidden
                - rule: "!has(self.booked) || self.booked < self.departs"
                - rule: has(self.captain) != has(self.pilot)
                  message: exactly one of captain and pilot
                - rule: "!has(self.x__dash__ray) || self.x__dash__ray != self.__namespace__"
                - rule: "!has(self.a__dot__b__slash__c) || self.a__dot__b__slash__c > self.crew.least"
                - rule: "!has(self.back) || self.back == self.out"
                - rule: "!has(self.extra) || (self.out + self.extra).size() <= 3"
              properties:
                line: {type: string, maxLength: 20}
                booked: {type: string, format: date}
                departs: {type: string, format: date-time}
                arrives: {type: string, format: date-time}
                takes: {type: string, format: duration, default: 2h, x-kubernetes-validations: [{rule: self >= duration('1m')}]}
                seal: {type: string, format: byte, maxLength: 64, x-kubernetes-validations: [{rule: size(self) >= 3}]}
                host: {type: string, format: hostname}
                contact: {type: string, format: email}
                ticket: {type: string, format: uuid}
                captain: {type: string, nullable: true}
                pilot: {type: string}
                x-ray: {type: string, maxLength: 64}
                namespace: {type: string, maxLength: 64, default: a}
                a.b/c: {type: integer}
                speed: {type: number, x-kubernetes-validations: [{rule: self / 2.0 < 20}]}
                spare:
                  x-kubernetes-int-or-string: true
                  maxLength: 64
                  x-kubernetes-validations: [{rule: "type(self) == int ? self < 100 : self.endsWith('%')"}]
                crew:
                  type: object
                  default: {least: 1, most: 4}
                  x-kubernetes-validations: [{rule: self.least <= self.most}]
                  properties: {least: {type: integer, default: 2}, most: {type: integer, default: 30}}
                out: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: string, maxLength: 64}}
                back: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: string, maxLength: 64}}
                extra: {type: array, maxItems: 5, items: {type: string, maxLength: 64}}
                tides:
                  type: array
                  maxItems: 5
                  items: {type: integer, default: 1}
                  x-kubernetes-validations: [{rule: "self.exists_one(n, n == 1)"}]
                flags:
                  type: object
                  maxProperties: 5
                  additionalProperties: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: self != ''}]}
                  x-kubernetes-validations: [{rule: "'home' in self", reason: FieldValueRequired}]
                log:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-validations: [{rule: "self.kind == 'ConfigMap' && self.metadata.name.size() < 10"}]
---
apiVersion: custom.example.com/v1
kind: Voyage
metadata: {name: blue-7}
spec:
  line: blue
  booked: "2030-04-30"
  departs: "2030-05-01T08:00:00Z"
  arrives: "2030-05-02T14:30:00.5+02:00"
  takes: 1 day 3h
  seal: c2VhbGVk
  host: bridge.example.com
  contact: purser@example.com
  ticket: 0b6c4b0e-3c1d-4f6a-9a55-1f2e3d4c5b6a
  captain: Ines
  x-ray: b
  namespace: c
  a.b/c: 6
  speed: 18
  spare: 10%
  crew: {least: 5, most: 8}
  out: [lisbon, porto]
  back: [porto, lisbon]
  extra: [porto, vigo]
  tides: [1, 4]
  flags: {home: PT, guest: ES}
  log: {apiVersion: v1, kind: ConfigMap, metadata: {name: log}, data: {wind: west}}
status: {sailed: true}
---
apiVersion: custom.example.com/v1
kind: Voyage
metadata: {name: red-1}
spec: {departs: "2030-05-02T10:00:00Z", arrives: "2030-05-02T12:00:00Z", pilot: Rui, captain: null, spare: 5, a.b/c: 3, out: [vigo]}
