// A Pulumi component that declares a pool of batch capacity: Karpenter NodePools, Kueue queues and Leases.
package workpool
