--- # spec.ports
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {selector: {a: b}}}
--- # ok
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {clusterIP: None}}
--- # spec.ports[0].name
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{port: 1}, {port: 2}]}}
--- # spec.ports[1].port
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{name: a, port: 1}, {name: b, port: 1, protocol: TCP}]}}
--- # ok
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{name: a, port: 1}, {name: b, port: 1, protocol: UDP}]}}
--- # spec.ports[0].nodePort
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{port: 1, nodePort: 30001}]}}
--- # spec.clusterIP
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {type: NodePort, clusterIP: None, ports: [{port: 1}]}}
--- # spec.externalTrafficPolicy
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {externalTrafficPolicy: Local, ports: [{port: 1}]}}
--- # spec.externalIPs[0]
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {externalIPs: [127.0.0.1], ports: [{port: 1}]}}
--- # spec
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}, spec: {ingressClassName: a}}
--- # spec.rules[0].host
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}, spec: {rules: [{host: "a.*.b"}]}}
--- # spec.rules[0].http.paths[0].path
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}, spec: {rules: [{http: {paths: [{path: /a/.., pathType: Exact, backend: {service: {name: s, port: {number: 80}}}}]}}]}}
--- # ok
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}, spec: {rules: [{http: {paths: [{path: /a/.., pathType: ImplementationSpecific, backend: {service: {name: s, port: {number: 80}}}}]}}]}}
--- # spec.egress[0].to[0].ipBlock.except[0]
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: x}, spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/16, except: [10.1.0.0/24]}}]}]}}
--- # spec.ingress[0].ports[0].endPort
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: x}, spec: {ingress: [{ports: [{port: a, endPort: 9}]}]}}
--- # subsets[0]
{apiVersion: v1, kind: Endpoints, metadata: {name: x}, subsets: [{}]}
--- # spec.ports[1].nodePort
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30001}, {name: b, port: 2, protocol: UDP, nodePort: 30001}]}}
--- # ok
{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30001}, {name: b, port: 1, protocol: UDP, nodePort: 30001}]}}
