apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vessels.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Vessel, plural: vessels, singular: vessel, shortNames: [ves]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Flag, type: string, jsonPath: .spec.flag}]
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: {type: object, properties: {moored: {type: boolean}, trips: {type: integer, minimum: 0}}}
            spec:
              type: object
              required: [flag, class]
              properties:
                flag: {type: string, pattern: "^[A-Z]{2}$"}
                class: {type: string, enum: [cargo, ferry, tug], default: cargo}
                callSign: {type: string, minLength: 3, maxLength: 8, nullable: true}
                draught: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 25}
                crew: {type: integer, format: int32, multipleOf: 2}
                built: {type: string, format: date-time}
                address: {type: string, format: ipv4}
                load: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[0-9]+t?$"}
                notes: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {pages: {type: integer}}}
                holds: {type: object, maxProperties: 2, additionalProperties: {type: integer}}
                ports: {type: array, minItems: 1, maxItems: 3, items: {type: string}, x-kubernetes-list-type: set}
                escort: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                drive:
                  type: object
                  oneOf: [{required: [sail]}, {required: [engine]}]
                  properties: {sail: {type: string}, engine: {type: string}}
                radios:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [channel, band]
                  items:
                    type: object
                    required: [channel]
                    properties: {channel: {type: integer}, band: {type: string, default: vhf}}
---
apiVersion: example.com/v1
kind: Vessel
metadata: {name: albatross, labels: {fleet: north}}
spec:
  flag: PT
  class: ferry
  callSign: CQAB
  draught: 6.5
  crew: 12
  built: "2020-05-01T00:00:00Z"
  address: 10.0.0.8
  load: 300t
  notes: {pages: 3, remark: repainted}
  holds: {fore: 10, aft: 20}
  ports: [lisbon, porto]
  escort: {apiVersion: v1, kind: ConfigMap, metadata: {name: escort}, data: {a: b}}
  drive: {engine: diesel}
  radios: [{channel: 16}, {channel: 16, band: uhf}]
status: {moored: true, trips: 4}
