// WorkPool declares a pool of batch capacity on Kubernetes, with its Karpenter NodePools, Kueue queues and Leases.
package workpool
